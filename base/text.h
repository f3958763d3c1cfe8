#pragma once

#include <QCoreApplication>
#include <QString>
#include <Qt>

namespace gpuperch {

using namespace Qt::StringLiterals;

/// The translation context of everything that users read.
struct Tr
{
    // Also the context that lupdate assumes, wherever it loses track of the namespace.
    Q_DECLARE_TR_FUNCTIONS(Tr)
};

/// "1 GPU", "2 GPUs".
[[nodiscard]] QString gpuCountText(double gpus);

/// `text` as one line without control characters, cut to `maxLength`: fit for a table cell or a terminal.
[[nodiscard]] QString oneLine(const QString &text, qsizetype maxLength = 1000);

/// At most `count` of them, and then how many more there are.
[[nodiscard]] QString firstLinesOf(const QStringList &lines, qsizetype count);

/// Like QString::fromUtf8(), which would however drop a U+FEFF at the start.
[[nodiscard]] QString textFromUtf8(QByteArrayView bytes);

} // namespace gpuperch
