rostrum_add_module(evaluate
    assignment.cpp character.cpp comparison.cpp evaluate.cpp examples.cpp fairness.cpp
    fitted_reference.cpp judging.cpp measured_set.cpp method.cpp parts.cpp ranking.cpp roles.cpp rows.cpp
    set_description.cpp set_metrics.cpp track_matching.cpp
    findings/consequences.cpp findings/explainer.cpp findings/problems.cpp findings/revisit.cpp
    pairs/figures.cpp pairs/given_notes.cpp pairs/name_index.cpp pairs/pair_pieces.cpp pairs/paired.cpp
    pairs/passage.cpp pairs/targets.cpp
    study/design.cpp study/merging.cpp study/study.cpp)
target_link_libraries(rostrum_evaluate PUBLIC rostrum_corpus rostrum_judge rostrum_registry rostrum_results rostrum_stats)
target_link_libraries(rostrum_evaluate PRIVATE Boost::headers)
