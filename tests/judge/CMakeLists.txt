rostrum_add_test(judge_test findings_test.cpp judge_test.cpp real_music_test.cpp)
target_link_libraries(judge_test PRIVATE rostrum_judge rostrum_corpus)
target_include_directories(judge_test PRIVATE ${PROJECT_SOURCE_DIR}/plugins/generators/controls)
# It spoils and indexes whole corpora in the SDK's inline code.
target_compile_options(judge_test PRIVATE -O1)
add_dependencies(judge_test piece_metrics)
