rostrum_add_module(evaluate
    character.cpp comparison.cpp evaluate.cpp examples.cpp fairness.cpp measured_set.cpp
    method.cpp parts.cpp ranking.cpp rows.cpp set_description.cpp set_metrics.cpp)
target_link_libraries(rostrum_evaluate PUBLIC rostrum_corpus rostrum_registry rostrum_results rostrum_stats)
