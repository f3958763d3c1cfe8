add_library(gpuperch_net STATIC)
gpuperch_add_sources(gpuperch_net .)
target_link_libraries(gpuperch_net PUBLIC gpuperch_platform Qt6::Network PRIVATE CURL::libcurl ssh ${WSLAY_LIBRARY})
target_precompile_headers(gpuperch_net PRIVATE ${GPUPERCH_CORE_HEADERS})
