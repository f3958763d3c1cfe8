#pragma once

#include "app/catalog.h"
#include "app/cli/output.h"
#include "app/globaloptions.h"
#include "models/domain/cluster.h"
#include "platform/interrupts.h"

#include <QCommandLineParser>
#include <QEventLoop>

namespace gpuperch::cli {

struct Connection
{
    std::shared_ptr<Cluster> cluster;
    QString nameSpace;

    /// From NAME or KIND/NAME.
    [[nodiscard]] JobRef job(const QString &name) const;
};

/// One run of a command: its input, and the way to its cluster.
class Invocation
{
public:
    Invocation(const QCommandLineParser &parser, QStringList words, GlobalOptions options, Format format);

    const QCommandLineParser &parser;
    const QStringList words; ///< After "--".
    const GlobalOptions options;
    const Format format;
    int exitStatus = 0; ///< Of a command that succeeds.

    /// What follows the command's name.
    [[nodiscard]] QStringList arguments() const;
    /// The arguments as job names, without the optional noun in "delete job NAME".
    [[nodiscard]] Result<QStringList> jobNames() const;
    [[nodiscard]] Result<QString> jobName() const;

    [[nodiscard]] Result<Connection> connect();
    [[nodiscard]] Result<Connection> connect(const QString &context);
    /// Fails unless the cluster has the `ability`.
    template <typename Ability>
    [[nodiscard]] Result<Connection> connectFor(Ability *(Cluster::*ability)())
    {
        Result<Connection> connection = connect();
        return connection && !std::invoke(ability, connection->cluster) ? refusal() : connection;
    }
    /// For an ability that the cluster lacks.
    [[nodiscard]] tl::unexpected<Error> refusal() const;
    /// For a command about one job.
    [[nodiscard]] Result<void> withJob(const std::function<Result<void>(const Connection &, const JobRef &)> &act);
    /// The best that can be known without connecting.
    [[nodiscard]] Result<QString> assumedNamespace();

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
