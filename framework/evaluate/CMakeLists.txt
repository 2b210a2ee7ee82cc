rostrum_add_module(evaluate
    character.cpp comparison_tree.cpp departures.cpp evaluate.cpp examples.cpp measured_set.cpp
    parts.cpp ranking.cpp rows.cpp set_metrics.cpp set_tree.cpp)
target_link_libraries(rostrum_evaluate PUBLIC rostrum_corpus rostrum_registry rostrum_stats)
