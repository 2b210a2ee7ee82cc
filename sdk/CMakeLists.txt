add_library(rostrum_sdk INTERFACE)
add_library(Rostrum::sdk ALIAS rostrum_sdk)
target_include_directories(rostrum_sdk INTERFACE include)
target_compile_features(rostrum_sdk INTERFACE cxx_std_20)

include(cmake/RostrumPlugin.cmake)
