"""What commands do: each module asks its questions, starts its tasks and reports the outcome."""
