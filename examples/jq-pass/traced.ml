let square value = [%trace value * value]

let () = print_endline (string_of_int [%trace square 3 + square 4])
