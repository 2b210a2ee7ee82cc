if(ROSTRUM_WITH_TORCH)
    rostrum_add_builtin(performance_rnn performance_rnn.cpp)
    rostrum_use_torch(performance_rnn)
endif()
