add_library(gpuperch_models STATIC)
gpuperch_add_sources(gpuperch_models .)
target_link_libraries(gpuperch_models PUBLIC gpuperch_net)
target_precompile_headers(gpuperch_models PRIVATE ${GPUPERCH_CORE_HEADERS})
