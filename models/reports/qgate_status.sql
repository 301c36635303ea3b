{{ qgate.report() }}
