rostrum_add_module(slurm client.cpp dispatch.cpp job_graph.cpp job_log.cpp spawn.cpp watch.cpp)
target_link_libraries(rostrum_slurm PUBLIC rostrum_graph)
