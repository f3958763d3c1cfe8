#pragma once

#include "models/domain/forward.h"
#include "models/feeds/scalarreader.h"

namespace gpuperch {

/// Asks a running TensorBoard for its scalars, which it samples. This serves where the event files are out of reach: in
/// a bucket, on YARN, or for a user who may not run commands in pods.
class BoardScalarReader : public ScalarReader
{
public:
    /// Takes ownership of `forward`.
    BoardScalarReader(Forward *forward, ScalarChooser choose);

private:
    void plan(Steps &steps, ScalarReading &reading) override;
    void get(const QString &endpoint, const QString &query, QObject *owner, const Callback<QByteArray> &done);
    [[nodiscard]] Error errorOf(const net::Response &response) const;

    Forward *m_forward;
    const ScalarChooser m_choose;
    std::optional<Error> m_refusal;
};

} // namespace gpuperch
