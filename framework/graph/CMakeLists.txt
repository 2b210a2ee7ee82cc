rostrum_add_module(graph
    nodes/corpus_nodes.cpp nodes/model_nodes.cpp nodes/result_nodes.cpp nodes/writer_nodes.cpp
    catalogue.cpp dag.cpp description.cpp executor.cpp expansion.cpp folders.cpp
    metric_list.cpp metric_wiring.cpp plan.cpp schema.cpp services.cpp training_sets.cpp)
target_link_libraries(rostrum_graph
    PUBLIC rostrum_evaluate rostrum_store
    PRIVATE Boost::headers)
