# Built apart from Rostrum: cmake -S . -B build -DCMAKE_PREFIX_PATH=<where Rostrum is>
cmake_minimum_required(VERSION 3.25)
project(example_plugins C CXX)

find_package(Rostrum REQUIRED)
rostrum_add_plugin(syncopation syncopation.cpp)
rostrum_add_plugin(leap_recovery leap_recovery.cpp)
rostrum_add_plugin(high_notes high_notes.cpp)
rostrum_add_plugin(arpeggios arpeggios.cpp)
rostrum_add_plugin(mean_velocity mean_velocity.c)
