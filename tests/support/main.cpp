#include "tests/support/suite.h"

#include <QCoreApplication>
#include <QTemporaryDir>

int main(int argc, char *argv[])
{
    const auto home = gpuperch::test::isolate();
    const QCoreApplication application(argc, argv);
    return gpuperch::test::runSuite(QCoreApplication::arguments());
}
