rostrum_add_test(sequences_test encodings_test.cpp markov_test.cpp matrix_test.cpp melody_reader_test.cpp
    sampler_test.cpp tokenisers_test.cpp tune_test.cpp
    ${PROJECT_SOURCE_DIR}/plugins/generators/markov/chain.cpp)
set_target_properties(sequences_test PROPERTIES UNITY_BUILD ON)
target_link_libraries(sequences_test PRIVATE generator_rig rostrum_sequences)
add_dependencies(sequences_test markov)
