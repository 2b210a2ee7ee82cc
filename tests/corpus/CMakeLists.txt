rostrum_add_test(corpus_test
    fields_test.cpp given_test.cpp memory_test.cpp misread_test.cpp source_test.cpp tally_test.cpp
    transforms_test.cpp)
target_link_libraries(corpus_test PRIVATE rostrum_conformance)
