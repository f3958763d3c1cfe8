#pragma once

#include "app/cli/invocation.h"

namespace gpuperch::cli {

/// Starts a command's work on one cluster, without blocking. `connection` stays valid for as long as `owner` lives.
template <typename T>
using ClusterQuery = std::function<void(const Connection &connection, QObject *owner, const Callback<T> &done)>;

template <typename T>
struct ClusterAnswer
{
    Connection connection;
    T value;

    [[nodiscard]] const QString &context() const { return connection.cluster->context(); }
};

/// The part of askEachCluster() that is the same for all types. Returns the clusters whose query has succeeded.
[[nodiscard]] Result<QList<Connection>> runOnEachCluster(Invocation &invocation, const ClusterQuery<void> &query);

/// Runs `query` on the clusters of --contexts or --all-contexts side by side, and returns the answers in that order.
/// A cluster that fails, or is silent for longer than --context-timeout, is named on standard error and sets the exit
/// status. The call itself fails only if no cluster answers. Without those options, it asks the one usual cluster.
///
/// Two contexts may reach the same cluster. A total must count it once, by the IDs of its nodes or pods.
template <typename T>
[[nodiscard]] Result<QList<ClusterAnswer<T>>> askEachCluster(Invocation &invocation, const ClusterQuery<T> &query)
{
    std::map<const Cluster *, ClusterAnswer<T>> answers;
    const auto keepAnswer = [&](const Connection &connection, QObject *owner, const Callback<void> &done) {
        query(connection, owner, [&, done](const Result<T> &answer) {
            done(answer.map([&](const T &value) { answers.insert({connection.cluster.get(), {connection, value}}); }));
        });
    };
    return runOnEachCluster(invocation, keepAnswer).map([&answers](const QList<Connection> &connections) {
        QList<ClusterAnswer<T>> ordered;
        for (const Connection &connection : connections)
            ordered.append(answers.at(connection.cluster.get()));
        return ordered;
    });
}

/// Returns `message` with the cluster's name in front of it if the command was given several.
[[nodiscard]] QString aboutCluster(const Invocation &invocation, const QString &context, const QString &message);

/// One list in both of its forms. The first row of `table` is its heading.
struct Printout
{
    JsonArray data;
    QList<QStringList> table;

    /// Appends one cluster's part of the list. If the command was given several clusters, each object gains `context`
    /// and each row a first column.
    void append(const Invocation &invocation, const QString &context, Printout part);
    void print(Format format) const;
};

} // namespace gpuperch::cli
