add_library(gpuperch_k8s STATIC
    kubecluster.cpp kubecluster.h
    kubeinventory.cpp kubeinventory.h
    labels.h
    access/examination.cpp access/examination.h
    access/kuberights.cpp access/kuberights.h
    access/needs.cpp access/needs.h
    api/apiclient.cpp api/apiclient.h
    api/apierror.cpp api/apierror.h
    api/jsonview.cpp api/jsonview.h
    api/linesplitter.h
    api/listwatch.cpp api/listwatch.h
    api/mirror.h
    api/mirrors.cpp api/mirrors.h
    api/objects.cpp api/objects.h
    api/protobuf.cpp api/protobuf.h
    api/protobufschema.cpp api/protobufschema.h
    api/resource.cpp api/resource.h
    api/worker.h
    api/yamlreader.cpp api/yamlreader.h
    api/yamlwriter.cpp api/yamlwriter.h
    boards/boardrecord.cpp boards/boardrecord.h
    boards/foreignforward.cpp boards/foreignforward.h
    boards/kubeboards.cpp boards/kubeboards.h
    boards/makeway.cpp boards/makeway.h
    boards/sharing.cpp boards/sharing.h
    boards/standaloneboard.cpp boards/standaloneboard.h
    capacity/fleet.cpp capacity/fleet.h
    capacity/podrequest.cpp capacity/podrequest.h
    config/credentialplugin.cpp config/credentialplugin.h
    config/credentials.cpp config/credentials.h
    config/endpoint.cpp config/endpoint.h
    config/filewatch.cpp config/filewatch.h
    config/identity.h
    config/kubeconfig.cpp config/kubeconfig.h
    config/oidc.cpp config/oidc.h
    config/pluginsearch.cpp config/pluginsearch.h
    config/tokenstore.cpp config/tokenstore.h
    config/userentry.cpp config/userentry.h
    copies/carryover.cpp copies/carryover.h
    copies/copyplan.cpp copies/copyplan.h
    copies/copyrules.cpp copies/copyrules.h
    copies/original.cpp copies/original.h
    copies/recall.cpp copies/recall.h
    copies/volumenames.cpp copies/volumenames.h
    diagnosis/cluerules.cpp diagnosis/cluerules.h
    diagnosis/deadlineevents.cpp diagnosis/deadlineevents.h
    diagnosis/failurelogs.cpp diagnosis/failurelogs.h
    diagnosis/messagerules.cpp diagnosis/messagerules.h
    diagnosis/statusrules.cpp diagnosis/statusrules.h
    forward/addressforward.h
    forward/boardaddress.h
    forward/destination.cpp forward/destination.h
    forward/jobforward.cpp forward/jobforward.h
    forward/jobwatch.cpp forward/jobwatch.h
    forward/jupyterentry.cpp forward/jupyterentry.h
    forward/podsocket.cpp forward/podsocket.h
    forward/portchannels.h
    forward/sparesockets.cpp forward/sparesockets.h
    forward/tunnel.cpp forward/tunnel.h
    forward/tunnelconnection.cpp forward/tunnelconnection.h
    forward/tunnelforward.cpp forward/tunnelforward.h
    forward/viewerrepair.cpp forward/viewerrepair.h
    jobs/gputime.cpp jobs/gputime.h
    jobs/jobdetails.cpp jobs/jobdetails.h
    jobs/jobindex.cpp jobs/jobindex.h
    jobs/jobrecord.cpp
    jobs/jobrow.cpp jobs/jobrow.h
    jobs/kubejobs.cpp jobs/kubejobs.h
    jobs/podrecord.cpp
    jobs/records.cpp jobs/records.h
    jobs/timeline.cpp jobs/timeline.h
    jobs/workloadset.cpp jobs/workloadset.h
    kinds/discovery.cpp kinds/discovery.h
    kinds/kinds.cpp kinds/kinds.h
    kinds/podsets.cpp kinds/podsets.h
    logs/containerlog.cpp logs/containerlog.h
    logs/kubelogs.cpp logs/kubelogs.h
    logs/logcursor.cpp logs/logcursor.h
    pods/markfinder.h
    pods/podprocess.cpp pods/podprocess.h
    pods/podshell.cpp pods/podshell.h
    pods/podwait.cpp pods/podwait.h
    pods/processsocket.cpp pods/processsocket.h
    queues/kubequeues.cpp queues/kubequeues.h
    queues/kueueline.cpp queues/kueueline.h
    queues/kueuewatch.cpp queues/kueuewatch.h
    queues/patchrights.cpp queues/patchrights.h
    queues/queuejoin.cpp queues/queuejoin.h
    queues/queuekinds.cpp queues/queuekinds.h
    queues/queuerecords.cpp queues/queuerecords.h
    queues/queuesources.cpp queues/queuesources.h
    submit/bucketlogs.cpp submit/bucketlogs.h
    submit/demand.cpp submit/demand.h
    submit/facts.cpp submit/facts.h
    submit/failurepolicy.cpp submit/failurepolicy.h
    submit/hold.cpp submit/hold.h
    submit/jobmanifest.cpp submit/jobmanifest.h
    submit/kubesubmitter.cpp submit/kubesubmitter.h
    submit/manifestimport.cpp submit/manifestimport.h
    submit/manifests.cpp submit/manifests.h
    submit/objectpaths.cpp submit/objectpaths.h
    submit/operatorjob.cpp submit/operatorjob.h
    submit/ownsecret.cpp submit/ownsecret.h
    submit/parameterservers.cpp submit/parameterservers.h
    submit/planner.cpp submit/planner.h
    submit/podscript.cpp submit/podscript.h
    submit/podvolumes.cpp submit/podvolumes.h
    submit/preflight.cpp submit/preflight.h
    submit/refusal.cpp submit/refusal.h
    submit/roles.cpp submit/roles.h
    submit/safeguards.cpp submit/safeguards.h
    submit/scheduling.cpp submit/scheduling.h
    submit/services.cpp submit/services.h
    submit/steps.h
    submit/submission.cpp submit/submission.h
    submit/viewer.cpp submit/viewer.h
    utilisation/exporters.cpp utilisation/exporters.h
    utilisation/kubetelemetry.cpp utilisation/kubetelemetry.h
    utilisation/proxyfetch.cpp utilisation/proxyfetch.h
    utilisation/sampler.cpp utilisation/sampler.h
    volumes/claimremoval.cpp volumes/claimremoval.h
    volumes/claimrows.cpp volumes/claimrows.h
    volumes/claimusers.cpp volumes/claimusers.h
    volumes/download.cpp volumes/download.h
    volumes/fileshelper.cpp volumes/fileshelper.h
    volumes/filetree.cpp volumes/filetree.h
    volumes/kubevolumes.cpp volumes/kubevolumes.h
    volumes/localfiles.cpp volumes/localfiles.h
    volumes/podfiles.cpp volumes/podfiles.h
    volumes/tarwriter.cpp volumes/tarwriter.h
    volumes/transfer.cpp volumes/transfer.h
    volumes/upload.cpp volumes/upload.h
)
qt_add_resources(gpuperch_k8s pod_scripts PREFIX / BASE submit FILES
    submit/scripts/addresses.sh submit/scripts/await-servers.sh submit/scripts/relay-stop.sh submit/scripts/viewer.sh)
target_link_libraries(gpuperch_k8s
    PUBLIC gpuperch_models gpuperch_net PRIVATE LibArchive::LibArchive simdjson::simdjson yaml-cpp)
target_precompile_headers(gpuperch_k8s PRIVATE ${GPUPERCH_CORE_HEADERS} <tl/expected.hpp>)
