add_library(gpuperch_yarn STATIC)
gpuperch_add_sources(gpuperch_yarn .)
target_link_libraries(gpuperch_yarn PUBLIC gpuperch_models)
target_precompile_headers(gpuperch_yarn PRIVATE ${GPUPERCH_CORE_HEADERS})
