rostrum_add_module(graph
    nodes/corpus_nodes.cpp nodes/model_nodes.cpp nodes/result_nodes.cpp
    nodes/transform_nodes.cpp nodes/writer_nodes.cpp
    audio.cpp catalogue.cpp dag.cpp description.cpp destinations.cpp earlier_run.cpp executor.cpp
    expansion.cpp figure_filter.cpp folders.cpp input_files.cpp metric_list.cpp metric_wiring.cpp plan.cpp
    rehearsal.cpp report.cpp resources.cpp likelihood.cpp
    run_output.cpp sample_store.cpp schema.cpp services.cpp set_names.cpp training_sets.cpp)
target_link_libraries(rostrum_graph
    PUBLIC rostrum_evaluate rostrum_store
    PRIVATE Boost::headers)
