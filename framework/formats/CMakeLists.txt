find_package(LibArchive REQUIRED)
find_package(pugixml REQUIRED)

rostrum_add_module(formats
    archive.cpp formats.cpp text.cpp
    abc/ensemble.cpp abc/fields.cpp abc/lines.cpp abc/music.cpp abc/prose.cpp abc/repeat_signs.cpp
    abc/split.cpp abc/tune.cpp abc/voice.cpp
    midi/channels.cpp
    midi/chunks.cpp midi/note_pairing.cpp midi/reader.cpp midi/track_decoder.cpp midi/writer.cpp
    musicxml/directions.cpp musicxml/harmony.cpp musicxml/part.cpp musicxml/reader.cpp
    musicxml/staves.cpp musicxml/values.cpp
    notation/bars.cpp notation/chord_symbols.cpp notation/navigation.cpp notation/perform.cpp
    notation/repeats.cpp notation/written_score.cpp)
target_compile_definitions(rostrum_formats PRIVATE BOOST_DLL_USE_STD_FS)
target_include_directories(rostrum_formats SYSTEM PRIVATE ${LibArchive_INCLUDE_DIRS})
target_link_libraries(rostrum_formats PRIVATE
    Boost::headers pugixml::pugixml ${CMAKE_DL_LIBS})
