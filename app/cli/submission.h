#pragma once

#include "app/cli/invocation.h"
#include "models/formats/flags/submitflags.h"
#include "models/operations/submit.h"

namespace gpuperch::cli {

// What submit, clone and run share.

/// A request, with what its command line says besides.
struct Order
{
    SubmitRequest request;
    SubmitLine line;
};

struct Submitted
{
    Connection connection;
    PlannedRequest planned;
    SubmitResult receipt;
};

[[nodiscard]] QList<QCommandLineOption> creationOptions(const QList<QCommandLineOption> &own);
[[nodiscard]] QCommandLineOption jobFileOption();

/// `defaultCode` is the folder to send if the command line names none.
[[nodiscard]] Result<Order> orderFrom(Invocation &invocation, const QString &defaultCode = {});
/// Submits, and reports the plan's problems and nothing else.
[[nodiscard]] Result<Submitted> submitOrder(Invocation &invocation, const Order &order, Submitter::Mode mode);
/// Submits or previews, as --dry-run says, and prints the outcome.
[[nodiscard]] Result<void> carryOut(Invocation &invocation, const Result<Order> &order);

} // namespace gpuperch::cli
