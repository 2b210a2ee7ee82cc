find_package(Boost 1.91 CONFIG REQUIRED)

# FluidSynth is loaded by name when the plugin first works, so no build needs it.
rostrum_add_builtin(fluidsynth audio.cpp fluidsynth.cpp mp3.cpp plugin.cpp soundfont.cpp)
target_compile_definitions(fluidsynth PRIVATE BOOST_DLL_USE_STD_FS)
target_link_libraries(fluidsynth PRIVATE Boost::headers fmt::fmt ${CMAKE_DL_LIBS})
# GCC leaves loops over samples scalar at -O2.
target_compile_options(fluidsynth PRIVATE -ftree-vectorize)

# `./run build` sets these two up.
set_property(TARGET fluidsynth APPEND PROPERTY INSTALL_RPATH ${PROJECT_SOURCE_DIR}/.env-sound/lib)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/soundfonts)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/.env-soundfont/pretty_midi/TimGM6mb.sf2
    ${PROJECT_BINARY_DIR}/share/soundfonts/default.sf2 SYMBOLIC)
