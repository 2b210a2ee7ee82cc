# Installs the kit with the SDK. The build tree serves as an installation too.
set(kit ${CMAKE_CURRENT_SOURCE_DIR}/kit)
configure_file(${kit}/cmake/RostrumKit.cmake ${PROJECT_BINARY_DIR}/lib/cmake/Rostrum/RostrumKit.cmake @ONLY)
set_target_properties(rostrum_sequences rostrum_neural PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/rostrum)
install(TARGETS rostrum_sequences rostrum_neural DESTINATION lib/rostrum)

rostrum_install_headers(${kit}/include/rostrum)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/rostrum-kit)
file(CREATE_LINK ${kit} ${PROJECT_BINARY_DIR}/include/rostrum-kit/kit SYMBOLIC)
install(DIRECTORY ${kit} DESTINATION include/rostrum-kit
    FILES_MATCHING PATTERN *.hpp PATTERN include EXCLUDE PATTERN cmake EXCLUDE)
