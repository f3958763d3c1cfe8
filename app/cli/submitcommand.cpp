#include "app/cli/command.h"
#include "app/cli/submission.h"

namespace gpuperch::cli {

namespace {

Result<Order> orderOfCopy(Invocation &invocation)
{
    const QStringList names = invocation.arguments();
    if (names.value(0).isEmpty())
        return badInput(Tr::tr("Name the job to copy. “gpuperch list” shows them."));
    const Result<Connection> connection = invocation.connectFor(&Cluster::submitter);
    if (!connection)
        return failure(connection.error());
    Cluster &cluster = *connection->cluster;
    const Result<SubmitRequest> copy =
        invocation
            .await<JobDetails>([&](QObject *owner, const auto &done) {
                cluster.jobs().describe(connection->job(names.first()), owner, done);
            })
            .and_then([&](const JobDetails &details) {
                return invocation.await<SubmitRequest>(
                    [&](QObject *owner, const auto &done) { prepareCopy(cluster, details.job, owner, done); });
            });
    if (!copy)
        return failure(copy.error());
    return lineFromFlags(invocation.parser, names.mid(1), invocation.words, {copy->spec})
        .map([&](const SubmitLine &line) {
            const bool keepsNaming =
                names.size() == 1 && !invocation.parser.isSet(u"name"_s) && !line.spec.name.isEmpty();
            SubmitRequest request = keepsNaming ? *copy : requestFrom(line);
            request.spec = line.spec;
            return Order{request, line};
        });
}

} // namespace

Command submitCommand()
{
    return {u"submit"_s,
            u"[NAME] -i IMAGE [OPTIONS] [-- WORDS] | -f FILE"_s,
            Tr::tr("Submit a job. It takes the flags of runai submit."),
            creationOptions({jobFileOption()}),
            [](Invocation &invocation) { return carryOut(invocation, orderFrom(invocation)); },
            true,
            true};
}

Command cloneCommand()
{
    return {u"clone"_s,
            u"JOB [NAME] [OPTIONS] [-- WORDS]"_s,
            Tr::tr("Run a job again as a new one, with whatever submit's flags change."),
            creationOptions({}),
            [](Invocation &invocation) { return carryOut(invocation, orderOfCopy(invocation)); },
            true,
            true};
}

} // namespace gpuperch::cli
