if(ROSTRUM_WITH_TORCH)
    rostrum_add_test(deep_composer_test
        composer_test.cpp plugin_test.cpp retrieval_test.cpp segments_test.cpp)
    set_target_properties(deep_composer_test PROPERTIES UNITY_BUILD ON)
    target_link_libraries(deep_composer_test PRIVATE composer_networks generator_rig)
    rostrum_use_torch(deep_composer_test)
    add_dependencies(deep_composer_test deep_composer)
endif()
