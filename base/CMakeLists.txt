add_library(gpuperch_base STATIC)
gpuperch_add_sources(gpuperch_base .)
target_link_libraries(gpuperch_base PUBLIC Qt6::Core nlohmann_json::nlohmann_json tl::expected)
# yaml-cpp 0.8 renamed its target.
target_link_libraries(gpuperch_base PRIVATE $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
# A value is taken out of JSON only by asking for its type.
target_compile_definitions(gpuperch_base PUBLIC JSON_USE_IMPLICIT_CONVERSIONS=0)
target_precompile_headers(gpuperch_base PRIVATE ${GPUPERCH_CORE_HEADERS})
