rostrum_add_module(platform disk.cpp location.cpp process.cpp)
target_link_libraries(rostrum_platform PRIVATE rostrum_registry ${CMAKE_DL_LIBS})
# The library leaves out process.cpp, since that changes the whole process.
set_target_properties(rostrum_platform PROPERTIES UNITY_BUILD OFF)
