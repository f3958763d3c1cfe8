#pragma once

#include "app/catalog.h"
#include "app/cli/output.h"
#include "app/globaloptions.h"
#include "models/domain/cluster.h"
#include "platform/interrupts.h"

#include <QCommandLineParser>
#include <QEventLoop>

namespace gpuperch::cli {

/// An opened cluster and the namespace that the command works in.
struct Connection
{
    std::shared_ptr<Cluster> cluster;
    QString nameSpace;

    /// Parses NAME or KIND/NAME into a job reference.
    [[nodiscard]] JobRef job(const QString &name) const;
};

/// One run of a command: holds its input and connects to its cluster, on the main thread. `parser` must outlive it.
class Invocation
{
public:
    Invocation(const QCommandLineParser &parser, QStringList words, GlobalOptions options, Format format);

    const QCommandLineParser &parser;
    const QStringList words; ///< The arguments after "--".
    const GlobalOptions options;
    const Format format;
    int exitStatus = 0;          ///< The status to exit with if the command succeeds.
    QStringList missingContexts; ///< The clusters that askEachCluster() had to go on without.

    /// Returns the arguments that follow the command's name.
    [[nodiscard]] QStringList arguments() const;
    /// Returns the arguments as job names, without the optional noun in "delete job NAME".
    [[nodiscard]] Result<QStringList> jobNames() const;
    [[nodiscard]] Result<QString> jobName() const;

    [[nodiscard]] Result<Connection> connect();
    [[nodiscard]] Result<Connection> connect(const QString &context);
    // These are the two halves of connect(), for a caller that must not block. `done` may run at once.
    [[nodiscard]] Result<std::shared_ptr<Cluster>> open(const QString &context);
    void findNamespace(Cluster &cluster, QObject *owner, const Callback<QString> &done) const;
    /// Returns the contexts of --contexts and --all-contexts.
    [[nodiscard]] Result<QStringList> chosenContexts();
    /// Fails unless the cluster has the `ability`.
    template <typename Ability>
    [[nodiscard]] Result<Connection> connectFor(Ability *(Cluster::*ability)())
    {
        Result<Connection> connection = connect();
        return connection && !std::invoke(ability, connection->cluster) ? refusal() : connection;
    }
    /// Returns the error for an ability that the cluster lacks, or that --read-only forbids.
    [[nodiscard]] tl::unexpected<Error> refusal() const;
    /// Connects, and calls `act` for the one job that the command names.
    [[nodiscard]] Result<void> withJob(const std::function<Result<void>(const Connection &, const JobRef &)> &act);
    /// Returns the best guess at the namespace that can be made without connecting.
    [[nodiscard]] Result<QString> assumedNamespace();

    [[nodiscard]] net::NetworkThread &network() { return m_catalog.network(); }

    /// Runs an asynchronous call to its end: `start(owner, done)`. Ctrl+C cancels it, unless `onInterrupt` is
    /// given; then that is called instead, once.
    template <typename T, typename Start>
    [[nodiscard]] Result<T> await(const Start &start, std::function<void()> onInterrupt = {})
    {
        QEventLoop loop;
        std::optional<Result<T>> outcome;
        const Callback<T> done = [&](const Result<T> &result) {
            if (!outcome)
                outcome.emplace(result);
            loop.quit();
        };
        QObject owner;
        QObject::connect(&m_interrupts, &Interrupts::interrupted, &owner, [&] {
            if (onInterrupt)
                std::exchange(onInterrupt, nullptr)();
            else
                done(failure({Error::Cancelled}));
        });
        start(&owner, done);
        if (!outcome)
            loop.exec();
        return *outcome;
    }

private:
    [[nodiscard]] Result<QString> chosenContext();

    Catalog m_catalog;
    Interrupts m_interrupts;
    bool m_hasNamedDemo = false;
};

} // namespace gpuperch::cli
