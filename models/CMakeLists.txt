add_library(gpuperch_models STATIC)
gpuperch_add_sources(gpuperch_models .)
target_link_libraries(gpuperch_models PUBLIC gpuperch_net PRIVATE Qt6::Sql ${CSV_LIBRARY} ${GIT2_LIBRARY} ${ISAL_LIBRARY})
target_precompile_headers(gpuperch_models PRIVATE ${GPUPERCH_CORE_HEADERS})
