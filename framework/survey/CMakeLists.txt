find_package(Eigen3 REQUIRED)

rostrum_add_module(survey
    agreement.cpp analysis.cpp answers.cpp blinding.cpp build.cpp key.cpp ratings.cpp responses.cpp)
target_link_libraries(rostrum_survey
    PUBLIC Eigen3::Eigen rostrum_results rostrum_corpus
    PRIVATE rostrum_stats Boost::headers)
