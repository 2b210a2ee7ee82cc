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

function(rostrum_links_torch target result)
    get_target_property(libraries ${target} LINK_LIBRARIES)
    set(found FALSE)
    foreach(library IN LISTS libraries)
        if(library STREQUAL rostrum_torch)
            set(found TRUE)
        elseif(TARGET ${library} AND NOT found)
            rostrum_links_torch(${library} found)
        endif()
    endforeach()
    set(${result} ${found} PARENT_SCOPE)
endfunction()

# Which wheel holds which plugin.
get_target_property(builtins plugins MANUALLY_ADDED_DEPENDENCIES)
foreach(plugin IN LISTS builtins)
    rostrum_links_torch(${plugin} links_torch)
    if(links_torch)
        string(APPEND with "${plugin}\n")
    else()
        string(APPEND without "${plugin}\n")
    endif()
endforeach()
file(WRITE ${PROJECT_BINARY_DIR}/plugins_with_torch.txt "${with}")
file(WRITE ${PROJECT_BINARY_DIR}/plugins_without_torch.txt "${without}")
