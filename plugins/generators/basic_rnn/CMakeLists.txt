if(ROSTRUM_WITH_TORCH)
    rostrum_add_builtin(basic_rnn basic_rnn.cpp)
    rostrum_use_torch(basic_rnn)
endif()
