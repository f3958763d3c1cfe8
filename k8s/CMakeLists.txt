add_library(gpuperch_k8s STATIC
    kubecluster.cpp kubecluster.h
    labels.h
    api/apiclient.cpp api/apiclient.h
    api/apierror.cpp api/apierror.h
    api/jsonview.cpp api/jsonview.h
    api/listwatch.cpp api/listwatch.h
    api/mirror.h
    api/resource.cpp api/resource.h
    api/yamlwriter.cpp api/yamlwriter.h
    config/credentialplugin.cpp config/credentialplugin.h
    config/credentials.cpp config/credentials.h
    config/endpoint.cpp config/endpoint.h
    config/kubeconfig.cpp config/kubeconfig.h
    forward/destination.cpp forward/destination.h
    forward/jobforward.cpp forward/jobforward.h
    forward/tunnel.cpp forward/tunnel.h
    forward/tunnelconnection.cpp forward/tunnelconnection.h
    forward/viewerrepair.cpp forward/viewerrepair.h
    jobs/jobdetails.cpp jobs/jobdetails.h
    jobs/jobindex.cpp jobs/jobindex.h
    jobs/jobrow.cpp jobs/jobrow.h
    jobs/kubejobs.cpp jobs/kubejobs.h
    jobs/podprogress.cpp jobs/podprogress.h
    jobs/podrequest.cpp jobs/podrequest.h
    jobs/records.cpp jobs/records.h
    submit/facts.cpp submit/facts.h
    submit/jobmanifest.cpp submit/jobmanifest.h
    submit/kubesubmitter.cpp submit/kubesubmitter.h
    submit/planner.cpp submit/planner.h
    submit/refusal.cpp submit/refusal.h
    submit/submission.cpp submit/submission.h
    submit/viewer.cpp submit/viewer.h
)
target_link_libraries(gpuperch_k8s PUBLIC gpuperch_models gpuperch_net PRIVATE simdjson::simdjson yaml-cpp)
target_precompile_headers(gpuperch_k8s PRIVATE ${GPUPERCH_CORE_HEADERS} <tl/expected.hpp>)
