#pragma once

#include "app/cli/output.h"
#include "base/text.h"
#include "models/rules/metrics/scalars.h"

namespace gpuperch::cli {

/// Returns the number or, if it is not finite, its name.
[[nodiscard]] Json scalarJson(double value);

/// Prints points as they are read, so that a million of them are never all in one text.
class PointPrinter
{
public:
    PointPrinter(Format format, bool isCsv);

    void print(const ScalarKey &key, const ScalarPoints &points);
    void finish();

private:
    void printJson(const ScalarKey &key, const ScalarPoints &points);
    void printOther(const ScalarKey &key, const ScalarPoints &points);

    const Format m_format;
    const bool m_isCsv;
    QList<QStringList> m_rows{u"RUN TAG STEP VALUE"_s.split(u' ')};
    bool m_isEmpty = true;
};

} // namespace gpuperch::cli
