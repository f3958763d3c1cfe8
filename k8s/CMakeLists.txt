add_library(gpuperch_k8s STATIC
    kubecluster.cpp kubecluster.h
    kubeinventory.cpp kubeinventory.h
    labels.h
    api/apiclient.cpp api/apiclient.h
    api/apierror.cpp api/apierror.h
    api/jsonview.cpp api/jsonview.h
    api/listwatch.cpp api/listwatch.h
    api/mirror.h
    api/mirrors.cpp api/mirrors.h
    api/objects.cpp api/objects.h
    api/resource.cpp api/resource.h
    api/worker.h
    api/yamlreader.cpp api/yamlreader.h
    api/yamlwriter.cpp api/yamlwriter.h
    boards/boardrecord.cpp boards/boardrecord.h
    boards/foreignforward.cpp boards/foreignforward.h
    boards/kubeboards.cpp boards/kubeboards.h
    boards/sharing.cpp boards/sharing.h
    boards/standaloneboard.cpp boards/standaloneboard.h
    config/credentialplugin.cpp config/credentialplugin.h
    config/credentials.cpp config/credentials.h
    config/endpoint.cpp config/endpoint.h
    config/kubeconfig.cpp config/kubeconfig.h
    forward/destination.cpp forward/destination.h
    forward/jobforward.cpp forward/jobforward.h
    forward/jobwatch.cpp forward/jobwatch.h
    forward/tunnel.cpp forward/tunnel.h
    forward/tunnelconnection.cpp forward/tunnelconnection.h
    forward/tunnelforward.cpp forward/tunnelforward.h
    forward/viewerrepair.cpp forward/viewerrepair.h
    jobs/jobdetails.cpp jobs/jobdetails.h
    jobs/jobindex.cpp jobs/jobindex.h
    jobs/jobrow.cpp jobs/jobrow.h
    jobs/kubejobs.cpp jobs/kubejobs.h
    jobs/podprogress.cpp jobs/podprogress.h
    jobs/podrequest.cpp jobs/podrequest.h
    jobs/records.cpp jobs/records.h
    pods/podprocess.cpp pods/podprocess.h
    pods/podshell.cpp pods/podshell.h
    pods/podwait.cpp pods/podwait.h
    submit/bucketlogs.cpp submit/bucketlogs.h
    submit/facts.cpp submit/facts.h
    submit/jobmanifest.cpp submit/jobmanifest.h
    submit/kubesubmitter.cpp submit/kubesubmitter.h
    submit/manifestimport.cpp submit/manifestimport.h
    submit/manifests.cpp submit/manifests.h
    submit/planner.cpp submit/planner.h
    submit/podvolumes.cpp submit/podvolumes.h
    submit/refusal.cpp submit/refusal.h
    submit/roles.cpp submit/roles.h
    submit/scheduling.cpp submit/scheduling.h
    submit/services.cpp submit/services.h
    submit/submission.cpp submit/submission.h
    submit/viewer.cpp submit/viewer.h
    volumes/claimrows.cpp volumes/claimrows.h
    volumes/claimusers.cpp volumes/claimusers.h
    volumes/fileshelper.cpp volumes/fileshelper.h
    volumes/kubevolumes.cpp volumes/kubevolumes.h
    volumes/podfiles.cpp volumes/podfiles.h
    volumes/tarstream.cpp volumes/tarstream.h
)
target_link_libraries(gpuperch_k8s
    PUBLIC gpuperch_models gpuperch_net PRIVATE LibArchive::LibArchive simdjson::simdjson yaml-cpp)
target_precompile_headers(gpuperch_k8s PRIVATE ${GPUPERCH_CORE_HEADERS} <tl/expected.hpp>)
