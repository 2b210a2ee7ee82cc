# rostrum_add_plugin(NAME SOURCE...) builds NAME.so, and its manifest NAME.so.json beside it.
function(rostrum_add_plugin name)
    add_library(${name} MODULE ${ARGN})
    target_link_libraries(${name} PRIVATE Rostrum::sdk)
    target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
    set_target_properties(${name} PROPERTIES
        PREFIX "" C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden
        VISIBILITY_INLINES_HIDDEN ON)
    # With no build type CMake would not optimise, and a metric would be ten times slower.
    target_compile_options(${name} PRIVATE $<$<CONFIG:>:-O2>)
    add_custom_command(TARGET ${name} POST_BUILD
        COMMAND Rostrum::manifest $<TARGET_FILE:${name}> VERBATIM)
endfunction()
