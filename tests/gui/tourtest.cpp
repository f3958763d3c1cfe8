#include "tests/gui/tourwalk.h"
#include "tests/support/suite.h"
#include "tests/support/testclass.h"

using namespace gpuperch;
using namespace gpuperch::test;

class TourTest : public QObject
{
    Q_OBJECT

private slots:
    void cleanup() { Desktop::forgetSettings(); }

    void walksToTheEnd()
    {
        const TestNamespace space;
        Desktop desktop; // NOLINT(misc-const-correctness): the walk takes it by reference.
        walkTheTour(desktop);
    }

    void aStudentWithOneGpuWalksToTheEnd()
    {
        const TestNamespace space;
        const TestClass course(space);
        VERIFY_STATUS(course.create("id\nal\n"), 0);
        qputenv("KUBECONFIG", QFile::encodeName(course.kubeconfigOf("al")));
        Desktop desktop; // NOLINT(misc-const-correctness): the walk takes it by reference.
        walkTheTour(desktop);
    }
};

REGISTER_SUITE(TourTest);
#include "tourtest.moc"
