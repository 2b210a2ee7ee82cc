rostrum_add_builtin(markov markov.cpp chain.cpp token_file.cpp)
target_link_libraries(markov PRIVATE rostrum_sequences rostrum_support)
