# The results of a comparison as structs. They stand here, not in framework/, because the host
# fills them and the built-in reports read them, and a plugin may not depend on the host.
find_package(Boost 1.91 CONFIG REQUIRED)

add_library(rostrum_results STATIC
    paired_wording.cpp results.cpp serialise.cpp study_wording.cpp wording.cpp)
target_include_directories(rostrum_results PUBLIC include)
target_link_libraries(rostrum_results PUBLIC Rostrum::sdk PRIVATE fmt::fmt Boost::headers)
rostrum_install_headers(include/rostrum)
