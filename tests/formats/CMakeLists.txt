find_package(LibArchive REQUIRED)

rostrum_add_test(formats_test
    abc_test.cpp abc_of_models_test.cpp archive_test.cpp corpora_test.cpp limits_test.cpp midi_reader_test.cpp
    faults_test.cpp jumps_test.cpp musicxml_test.cpp properties_test.cpp reading.cpp)
target_link_libraries(formats_test PRIVATE rostrum_formats LibArchive::LibArchive)
set_target_properties(formats_test PROPERTIES UNITY_BUILD ON)
