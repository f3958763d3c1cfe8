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

/// Returns text such as "1 GPU" or "2 GPUs".
[[nodiscard]] QString gpuCountText(double gpus);

/// Returns whether `character` is in Unicode's category of controls, without the cost of looking that up.
[[nodiscard]] constexpr bool isControl(QChar character)
{
    return character < u' ' || (character >= u'\x7f' && character <= u'\x9f');
}

/// Returns `text` as one line without control characters, cut to `maxLength`, for a table cell or a terminal.
[[nodiscard]] QString oneLine(const QString &text, qsizetype maxLength = 1000);

/// Joins the first `count` lines, and adds a line that says how many more there are, if any.
[[nodiscard]] QString firstLinesOf(const QStringList &lines, qsizetype count);

/// Works like QString::fromUtf8(), but keeps a U+FEFF at the start.
[[nodiscard]] QString textFromUtf8(QByteArrayView bytes);

} // namespace gpuperch
