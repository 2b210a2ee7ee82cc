rostrum_add_test(models_test damage_test.cpp likelihood_test.cpp primers_test.cpp released_test.cpp)
set_target_properties(models_test PROPERTIES UNITY_BUILD ON)
target_link_libraries(models_test PRIVATE generator_rig rostrum_corpus)
add_dependencies(models_test rostrum pitch_interval controls markov json_report html_report)
if(ROSTRUM_WITH_TORCH)
    add_dependencies(models_test
        basic_rnn performance_rnn music_vae music_transformer musegan deep_composer)
endif()
