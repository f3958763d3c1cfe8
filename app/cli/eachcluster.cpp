#include "app/cli/eachcluster.h"

#include "app/cli/command.h"
#include "base/duration.h"
#include "models/feeds/heartbeat.h"

namespace gpuperch::cli {

namespace {

constexpr auto contextTimeoutOption = "context-timeout"_L1;

/// One cluster's query. The connection is declared before the requests, so that it outlives them.
struct ClusterAttempt
{
    QString context;
    Connection connection;
    std::optional<Result<void>> outcome;
    std::unique_ptr<QObject> requests = std::make_unique<QObject>();
};

Result<std::chrono::seconds> contextTimeoutOf(const Invocation &invocation)
{
    const QString text = invocation.parser.value(contextTimeoutOption);
    const std::optional<std::chrono::seconds> timeout = parseDuration(text);
    if (!timeout || timeout->count() < 1 || *timeout > std::chrono::hours(1))
        return badInput(
            Tr::tr("--context-timeout: “%1” is not a time from 1s to 1h. Write it like 30s or 2m.").arg(text));
    return *timeout;
}

// The deadline is on silence and not on the whole query, since a healthy cluster may have a long list to send.
void startAttempt(Invocation &invocation, ClusterAttempt &attempt, const ClusterQuery<void> &query,
                  std::chrono::seconds timeout, const Callback<void> &done)
{
    const Result<std::shared_ptr<Cluster>> opened = invocation.open(attempt.context);
    if (!opened) {
        done(failure(opened.error()));
        return;
    }
    attempt.connection.cluster = *opened;
    QObject *owner = attempt.requests.get();
    if (SetupChecks *checks = (*opened)->setupChecks()) {
        auto *heartbeat = new Heartbeat(*checks, timeout);
        heartbeat->setParent(owner);
        QObject::connect(heartbeat, &Heartbeat::changed, owner, [done, timeout] {
            done(failure({Error::Unreachable,
                          Tr::tr("It has not answered for %1. If it is only slow, or waits for you to sign in, give a "
                                 "longer --context-timeout.")
                              .arg(durationText(timeout))}));
        });
    }
    invocation.findNamespace(**opened, owner, [&, owner, done](const Result<QString> &nameSpace) {
        attempt.connection.nameSpace = nameSpace.value_or(QString());
        nameSpace ? query(attempt.connection, owner, done) : done(failure(nameSpace.error()));
    });
}

Result<QList<Connection>> runSideBySide(Invocation &invocation, const QStringList &contexts,
                                        const ClusterQuery<void> &query, std::chrono::seconds timeout)
{
    std::vector<ClusterAttempt> attempts;
    for (const QString &context : contexts)
        attempts.push_back({context});
    const Result<void> ended = invocation.await<void>([&](QObject *, const Callback<void> &done) {
        for (ClusterAttempt &attempt : attempts) {
            startAttempt(invocation, attempt, query, timeout, [&, done](const Result<void> &outcome) {
                if (attempt.outcome)
                    return;
                attempt.outcome = outcome;
                if (std::ranges::all_of(attempts, [](const ClusterAttempt &each) { return each.outcome.has_value(); }))
                    done({});
            });
        }
    });
    if (!ended)
        return failure(ended.error());

    QList<Connection> answered;
    Error::Kind lastFault = Error::Unreachable;
    for (const ClusterAttempt &attempt : attempts) {
        if (const Result<void> outcome = attempt.outcome.value_or(Result<void>())) {
            answered.append(attempt.connection);
        } else {
            const Error &error = outcome.error();
            report({error.kind, Tr::tr("%1 is missing. %2").arg(attempt.context, error.message), error.detail});
            lastFault = error.kind;
            invocation.missingContexts.append(attempt.context);
            invocation.exitStatus = exitStatusOf(error);
        }
    }
    // An empty list would say that there is nothing, which nobody knows.
    return answered.isEmpty() ? failure({lastFault}) : Result<QList<Connection>>(answered);
}

} // namespace

Command forSeveralClusters(Command command)
{
    command.takesContexts = true;
    command.options.append(
        {contextTimeoutOption,
         Tr::tr("With several contexts, skip any that has not answered after this long; by default 10s."), u"TIME"_s,
         u"10s"_s});
    return command;
}

Result<QList<Connection>> runOnEachCluster(Invocation &invocation, const ClusterQuery<void> &query)
{
    if (!invocation.options.choosesSeveral()) {
        if (invocation.parser.isSet(contextTimeoutOption))
            return badInput(Tr::tr("--context-timeout goes with --contexts or --all-contexts."));
        return invocation.connect().and_then([&](const Connection &connection) {
            return invocation.await<void>([&](QObject *owner, const auto &done) { query(connection, owner, done); })
                .map([&connection] { return QList<Connection>{connection}; });
        });
    }
    return contextTimeoutOf(invocation).and_then([&](std::chrono::seconds timeout) {
        return invocation.chosenContexts().and_then(
            [&](const QStringList &contexts) { return runSideBySide(invocation, contexts, query, timeout); });
    });
}

QString aboutCluster(const Invocation &invocation, const QString &context, const QString &message)
{
    return invocation.options.choosesSeveral() ? context + ": "_L1 + message : message;
}

void Printout::append(const Invocation &invocation, const QString &context, Printout part)
{
    const bool namesContext = invocation.options.choosesSeveral();
    for (Json &object : part.data) {
        data.push_back(std::move(object));
        if (namesContext)
            data.back()["context"] = context;
    }
    for (qsizetype row = table.isEmpty() ? 0 : 1; row < part.table.size(); ++row) {
        table.append(part.table[row]);
        if (namesContext)
            table.last().prepend(row == 0 ? u"CONTEXT"_s : context);
    }
}

void Printout::print(Format format) const
{
    format == Format::Table ? printTable(table) : printData(format, data);
}

} // namespace gpuperch::cli
