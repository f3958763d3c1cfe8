#pragma once

#include <QWidget>

class QGridLayout;

namespace gpuperch {

/// Shows names beside their values, with a line between each two. A fact without a value is left out.
class FactList : public QWidget
{
public:
    using Facts = QList<std::pair<QString, QString>>;

    FactList();
    void setFacts(const Facts &facts);

private:
    QGridLayout *m_lines;
    Facts m_facts;
};

} // namespace gpuperch
