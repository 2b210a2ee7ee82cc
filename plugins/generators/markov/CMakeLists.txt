rostrum_add_builtin(markov markov.cpp chain.cpp)
target_link_libraries(markov PRIVATE rostrum_sequences)
