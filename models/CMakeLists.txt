add_library(gpuperch_models STATIC
    cluster.h
    clustercatalog.h
    duration.cpp duration.h
    field.h
    import/servicespec.cpp import/servicespec.h
    localuser.cpp localuser.h
    loginactivity.h
    preferences.cpp preferences.h
    quantity.cpp quantity.h
    result.h
    settingsfile.cpp settingsfile.h
    shellwords.cpp shellwords.h
    storedfile.cpp storedfile.h
    submit/repertoire.cpp submit/repertoire.h
    text.cpp text.h
    userdata.h
    workspace.cpp workspace.h
    access/checkup.cpp access/checkup.h
    access/permissions.cpp access/permissions.h
    access/rights.h
    access/widewatch.cpp access/widewatch.h
    boards/board.cpp boards/board.h
    boards/boardcommand.cpp boards/boardcommand.h
    boards/boardsession.cpp boards/boardsession.h
    boards/bucket.cpp boards/bucket.h
    boards/comparison.cpp boards/comparison.h
    boards/forward.h
    boards/portsession.cpp boards/portsession.h
    capacity/accounts.cpp capacity/accounts.h
    capacity/advice.cpp capacity/advice.h
    capacity/estimate.cpp capacity/estimate.h
    capacity/fleetview.h
    capacity/forecast.cpp capacity/forecast.h
    capacity/nodefit.cpp capacity/nodefit.h
    capacity/occupancy.cpp capacity/occupancy.h
    capacity/usagereport.cpp capacity/usagereport.h
    diagnosis/logrules.cpp diagnosis/logrules.h
    diagnosis/placementrules.cpp diagnosis/placementrules.h
    diagnosis/remedy.cpp diagnosis/remedy.h
    diagnosis/rules.h
    history/history.cpp history/history.h
    history/historyentry.cpp history/historyentry.h
    history/jobdiary.cpp history/jobdiary.h
    history/jobstopper.cpp history/jobstopper.h
    history/keptlog.cpp history/keptlog.h
    history/plainlog.cpp history/plainlog.h
    history/wholelog.cpp history/wholelog.h
    import/importedfile.cpp import/importedfile.h
    import/inputlimits.h
    import/jsonlimits.cpp import/jsonlimits.h
    import/pipelines.cpp import/pipelines.h
    import/submarine.cpp import/submarine.h
    import/syntaxhint.cpp import/syntaxhint.h
    import/templates.cpp import/templates.h
    jobs/job.cpp jobs/job.h
    jobs/jobarrangement.cpp jobs/jobarrangement.h
    jobs/jobfeed.h
    jobs/jobstore.cpp jobs/jobstore.h
    jobs/jobtablemodel.cpp jobs/jobtablemodel.h
    jobs/remoteprocess.h
    logs/escapeparser.cpp logs/escapeparser.h
    logs/logbuffer.cpp logs/logbuffer.h
    logs/logsearch.cpp logs/logsearch.h
    logs/logstream.h
    logs/textstyle.cpp logs/textstyle.h
    metrics/axis.cpp metrics/axis.h
    metrics/losschoice.cpp metrics/losschoice.h
    metrics/losscurve.cpp metrics/losscurve.h
    metrics/lossfeed.cpp metrics/lossfeed.h
    metrics/scalaroverlay.cpp metrics/scalaroverlay.h
    metrics/scalarpoller.cpp metrics/scalarpoller.h
    metrics/scalarreader.cpp metrics/scalarreader.h
    metrics/scalars.cpp metrics/scalars.h
    metrics/series.cpp metrics/series.h
    queues/queue.cpp queues/queue.h
    queues/waiters.cpp queues/waiters.h
    submit/clusterfacts.cpp submit/clusterfacts.h
    submit/copies.cpp submit/copies.h
    submit/draft.cpp submit/draft.h
    submit/draftformat.cpp submit/draftformat.h
    submit/draftstore.cpp submit/draftstore.h
    submit/extrasrules.cpp submit/extrasrules.h
    submit/flagtable.cpp submit/flagtable.h
    submit/inputrules.cpp submit/inputrules.h
    submit/jobspec.cpp submit/jobspec.h
    submit/logdir.cpp submit/logdir.h
    submit/optionlist.cpp submit/optionlist.h
    submit/outputsurvey.cpp submit/outputsurvey.h
    submit/ownoutput.cpp submit/ownoutput.h
    submit/pathmentions.cpp submit/pathmentions.h
    submit/pathuse.cpp submit/pathuse.h
    submit/plan.cpp submit/plan.h
    submit/rerun.cpp submit/rerun.h
    submit/scriptwords.cpp submit/scriptwords.h
    submit/secrets.cpp submit/secrets.h
    submit/submitflags.cpp submit/submitflags.h
    submit/sweep.cpp submit/sweep.h
    submit/sweepsubmission.cpp submit/sweepsubmission.h
    submit/sweepvalues.cpp submit/sweepvalues.h
    submit/validation.cpp submit/validation.h
    submit/volumeflags.cpp submit/volumeflags.h
    submit/volumerules.cpp submit/volumerules.h
    utilisation/dcgm.cpp utilisation/dcgm.h
    utilisation/gpucells.cpp utilisation/gpucells.h
    utilisation/idlegpus.cpp utilisation/idlegpus.h
    utilisation/prometheus.cpp utilisation/prometheus.h
    utilisation/readingtext.cpp utilisation/readingtext.h
    utilisation/uselog.cpp utilisation/uselog.h
    utilisation/utilisation.h
    volumes/claim.cpp volumes/claim.h
    volumes/filesession.cpp volumes/filesession.h
)
target_link_libraries(gpuperch_models PUBLIC Qt6::Core Qt6::Network tl::expected)
target_precompile_headers(gpuperch_models PRIVATE ${GPUPERCH_CORE_HEADERS})
