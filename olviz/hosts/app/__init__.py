"""The Streamlit app: routing and the table editor, with routes of its own for everything else."""
