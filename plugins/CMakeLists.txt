add_custom_target(plugins)

# A plugin that ships with the host: built like anyone's, and put where the host looks.
function(rostrum_add_builtin name)
    rostrum_add_plugin(${name} ${ARGN})
    set_target_properties(${name} PROPERTIES
        INSTALL_RPATH $ORIGIN/../..
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${ROSTRUM_PLUGIN_DIR})
    add_dependencies(plugins ${name})
    install(TARGETS ${name} DESTINATION ${ROSTRUM_PLUGIN_DIR})
    # The installed folder may be read-only, and so needs its manifests now.
    install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND [[$<TARGET_FILE:rostrum-manifest>]]
        \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${ROSTRUM_PLUGIN_DIR}/${name}.so\")")
endfunction()

rostrum_add_subdirectories()
