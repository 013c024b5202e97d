//! Our errors as the exceptions that Python programmers expect.

use crate::life::{Cause, Error, ErrorKind};
use pyo3::exceptions::{
    PyKeyboardInterrupt, PyMemoryError, PyOSError, PyOverflowError, PyRuntimeError, PyUserWarning,
    PyValueError,
};
use pyo3::{PyErr, create_exception};

create_exception!(
    lifeboard,
    GpuError,
    PyRuntimeError,
    "There is no usable GPU, or it has failed."
);
create_exception!(
    lifeboard,
    PatternWarning,
    PyUserWarning,
    "A pattern was read, but may not be what its file meant."
);

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        let message = error.to_string();
        match (error.kind(), error.cause()) {
            // pyo3 picks the subclass, such as `FileNotFoundError`, by the kind.
            (_, Cause::Io(cause)) => std::io::Error::new(cause.kind(), message).into(),
            (_, Cause::PastCoordinateRange) => PyOverflowError::new_err(message),
            (_, Cause::OverBudget { .. }) => PyMemoryError::new_err(message),
            (ErrorKind::Invalid | ErrorKind::Unsupported | ErrorKind::TooLarge, _) => {
                PyValueError::new_err(message)
            }
            (ErrorKind::Device | ErrorKind::DeviceLost, _) => GpuError::new_err(message),
            (ErrorKind::Io | ErrorKind::ClosedPipe, _) => PyOSError::new_err(message),
            (ErrorKind::Cancelled, _) => PyKeyboardInterrupt::new_err(message),
        }
    }
}
